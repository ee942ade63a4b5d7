"""What the public and hidden checks share: probes and generated inputs. Students get these."""

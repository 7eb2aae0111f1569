"""Server profiles and deployment files, installed as `mamba.profiles`."""

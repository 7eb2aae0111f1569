# For a Raspberry Pi 3: four slow cores, 1 GB and an SD card. `mamba-ner serve --config raspberry-pi`
# Keys that are not here keep the values in default.yaml.

limits:
  connections: 512
  client_connections: 128
  requests: 128
  client_requests: 32
  jobs: 16
  client_jobs: 8
  bytes: 25165824           # 24 MiB
  client_bytes: 16777216
  body_bytes: 10485760      # 10 MiB: a job with 5,000 abstracts in it.

timeouts:
  request: 300              # The first requests wait for the card to page the dictionary in.

# Each worker, and each transfer's timer, reserves a stack of 8 MiB, which `ulimit -d` counts.
queues:
  parse: {workers: 2, size: 128}
  download: {workers: 3, size: 128, client_workers: 2, lane_workers: 2}
  tag: {workers: 3, size: 128}
  deliver: {workers: 2, size: 128, client_workers: 1, lane_workers: 1}

log:
  access: false             # Or every request would write to the card.

plugins:
  jobs:
    max_documents: 20000
    batch_documents: 50     # A small request may wait for one batch, and these cores are slow.
    batches_in_memory: 12
    cache: {enabled: false} # Or every downloaded document would be written, twice.
    jobs: {max_bytes_per_client: 500000000, max_bytes: 1000000000, keep_hours: 24}
    checkpoints: {max_bytes_per_client: 100000000, max_bytes: 250000000, keep_hours: 24}
    outbound: {timeout: 60, max_bytes: 16000000}
  pipelines:
    max_output_bytes: 33554432
  jensenlab:
    max_matches: 50000
    pages: {max_bytes_per_client: 10000000, max_bytes: 50000000, keep_hours: 24}

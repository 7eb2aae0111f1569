# For a Raspberry Pi 3: four slow cores, 1 GB and an SD card. `mamba-ner serve --config raspberry-pi`
# Keys that are not here keep the values in default.yaml.

# To stay within 256 MB, `memory` bounds what all requests and jobs build at a time.
limits:
  connections: 512
  client_connections: 128
  requests: 128
  client_requests: 32
  jobs: 16
  client_jobs: 8
  bytes: 16777216           # 16 MiB
  client_bytes: 12582912
  memory: 83886080          # 80 MiB
  client_memory: 83886080
  request_memory: 67108864
  disk: 268435456
  client_disk: 134217728
  body_bytes: 524288        # 512 KiB: some 300 abstracts.
  job_body_bytes: 10485760  # 10 MiB: a job with 5,000 abstracts in it.

timeouts:
  request: 300              # The first requests wait for the card to page the dictionary in.

# Each worker reserves a stack, which `ulimit -d` counts.
queues:
  parse: {workers: 2, size: 128}
  download: {workers: 3, size: 128, client_workers: 2, lane_workers: 2}
  tag: {workers: 2, size: 128} # One is kept for short texts, so long ones take turns.
  deliver: {workers: 2, size: 128, client_workers: 1, lane_workers: 1}

log:
  access: false             # Or every request would write to the card.

plugins:
  api:
    max_output_bytes: 33554432
  jobs:
    max_documents: 20000
    batch_documents: 50     # A small request may wait for one batch, and these cores are slow.
    batches_in_memory: 6
    cache: {enabled: false} # Or every downloaded document would be written, twice.
    jobs: {max_bytes_per_client: 500000000, max_bytes: 1000000000, keep_hours: 24}
    checkpoints: {max_bytes_per_client: 100000000, max_bytes: 250000000, keep_hours: 24}
    outbound: {timeout: 60, max_bytes: 1048576}
    ncbi: {ids_per_request: 50} # So that a reply fits outbound.max_bytes.
  pipelines:
    max_output_bytes: 33554432
  jensenlab:
    max_matches: 20000
    pages: {max_bytes_per_client: 10000000, max_bytes: 50000000, keep_hours: 24}

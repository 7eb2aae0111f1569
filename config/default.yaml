# Every setting of the server, at its default. Copy the keys that you want to change into a file
# of your own and run `mamba-ner serve --config FILE`. Relative paths start at that file's folder.
# Sizes are in bytes and times in seconds.

host: 127.0.0.1       # "::" is every IPv4 and IPv6 address. Beyond loopback, the server is public.
port: 8201
state_dir:            # Jobs, caches and edits. Empty: the user's state folder.
admin_token:          # For edits and reloads; none works until it is set. Or MAMBA_ADMIN_TOKEN.
allow_hosts: []       # HOST[:PORT] entries that downloads and callbacks may reach, though not global.
trusted_proxies: []   # Addresses or networks whose X-Forwarded-For counts. Makes the server public.
host_names: []        # Accepted in the Host header, beside loopback names. Empty and public: any.
cors_origins: []      # Pages that may call /v1, such as https://example.org, or "*".

# Over a client's limit the answer is 429; over the limit for all clients together, 503.
limits:
  connections: 16384
  client_connections: 1024
  requests: 1024            # Open: from the head's arrival until the reply has left.
  client_requests: 64
  jobs: 256                 # Accepted and not yet delivered.
  client_jobs: 32
  bytes: 536870912          # Held by open requests and unread replies.
  client_bytes: 134217728
  memory: 1073741824        # What requests and jobs may build, all together: parsed input,
  client_memory: 536870912  # the scan and replies. Over these two the answer is 503 or 429,
  request_memory: 209715200 # and over this one, for a single request, 413.
  disk: 4294967296          # The temporary files of open requests.
  client_disk: 1073741824
  body_bytes: 16777216      # 413
  job_body_bytes:           # For a request that starts a job. Empty: body_bytes.
  request_line_bytes: 65536 # 414
  header_bytes: 32768       # 431

timeouts:
  idle: 75                  # A connection with no request.
  header: 10                # From a request's first byte to the end of its headers.
  transfer: 30              # How far a body or a reply may fall behind...
  min_bytes_per_second: 1024 # ...this rate.
  request: 120              # From a complete request to the start of its reply.
  stream: 600               # A streamed reply with nothing to send.
  drain: 20                 # From SIGTERM to the end.

# Every queue takes these keys. A plugin's own queue is added here by name.
#   workers          threads, started when first needed; bulk work leaves one of them free
#   size             tasks that may wait, at each of the two priorities
#   client_workers   the workers that one client may hold; empty for all
#   lane_workers     the workers that one remote host may hold; empty for all
#   bulk_every       if no bulk task is running, one starts after this many interactive ones
queues:
  parse: {workers: 4, size: 1024, bulk_every: 8, lane_workers: 2}
  download: {workers: 32, size: 1024, bulk_every: 8, client_workers: 16, lane_workers: 8}
  tag: {size: 1024, bulk_every: 8} # workers: one more than there are cores, 5 at most
  deliver: {workers: 16, size: 1024, bulk_every: 8, client_workers: 8, lane_workers: 4}

log:
  level: info               # debug, info, warning or error
  access: true              # A line of JSON for each request.
  access_file:              # Empty: standard error.

plugin_folders: []          # Each .py file or package in them is loaded.
disabled_plugins: []

plugins:
  api:
    max_output_bytes: 268435456 # Of a reply from /v1/annotate.
    dictionary:             # A compiled index. Empty: the starter.
  jobs:
    max_documents: 100000   # In one job.
    batch_documents: 100    # Tagged at a time; a small request waits for one such batch at most.
    batches_in_memory: 96   # Shared out among the running jobs.
    jobs: {max_bytes_per_client: 2000000000, max_bytes: 8000000000, keep_hours: 72}
    checkpoints: {max_bytes_per_client: 2000000000, max_bytes: 8000000000, keep_hours: 72}
    cache: {enabled: true, max_bytes: 1000000000, keep_hours: 168}
    outbound: {timeout: 30, max_bytes: 32000000}  # For the whole of one download.
    downloads: {attempts: 4, retry_seconds: 1}    # The wait doubles, up to a minute.
    callbacks: {attempts: 20, retry_seconds: 1, timeout: 300, max_bytes: 1000000}
    ncbi:
      enabled: true         # false: PMIDs come only from the local copy and the cache.
      # url, api_key and email default to MAMBA_EFETCH_URL, NCBI_API_KEY and NCBI_EMAIL.
      requests_per_second:  # Empty: just under NCBI's 3, or its 10 with an api_key.
      ids_per_request: 200  # At most. PMC is asked for no more than 10.
  becalm:
    secret:                 # What requests must show as becalm_key. Empty: not checked.
    apikey:                 # Defaults for the custom_parameters of the same names.
    apiurl:
    servers: {}             # Such as: patent server: {key: patents, url: "https://..."}
    format: JSON            # JSON, TSV or BIOC
    disambiguate: true
    offsets: characters     # or bytes
    version: "1.0"          # For getState.
    version_changes: First release.
  pipelines:
    files: {}               # A pipeline's name in /v1/pipelines/NAME, and its YAML file.
    max_output_bytes: 268435456  # The largest reply of /v1/documents and /v1/pipelines.
  jensenlab:
    entity_types: [9606, -1, -11]  # For a request that names none.
    user_settings: {proteins: 1, chemicals: 1, wikipedia: 1}  # Only echoed to clients.
    styles:                 # A match gets the first whose rule holds for one of its types, x.
      - {rule: x >= 0, css: "background-color: #FB8072; color: black;"}
      - {rule: x == -1, css: "background-color: #FDB462; color: black;"}
      - {rule: x == -2, css: "background-color: #FFFFB3; color: black;"}
      - {rule: -24 <= x <= -21, css: "background-color: #D9D9D9; color: black;"}
      - {rule: x == -25, css: "background-color: #8DD3C7; color: black;"}
      - {rule: x == -26, css: "background-color: #80B1D3; color: black;"}
      - {rule: x == -27, css: "background-color: #B3DE69; color: black;"}
      - {rule: x == -36, css: "background-color: #80B1D3; color: black;"}
    java_scripts:           # A script's URL, or the absolute path of a snippet, for GetHTML's head.
    www_dir:                # A folder of static files.
    changelog_file:         # The original's log of edits. Each line is imported once.
    doi_url: https://doi.org/
    popup_url: http://reflect.ws/popup/fcgi-bin/createPopup.fcgi  # Where GetPopup redirects.
    max_matches: 200000     # In one reply.
    pages: {max_bytes_per_client: 100000000, max_bytes: 500000000, keep_hours: 168}
    dictionary_files:       # Set from an .ini file, so that SIGHUP can compile them again.

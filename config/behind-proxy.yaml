# For each process behind a proxy on the same machine, such as that of nginx.conf.
# Limits then count the proxy's callers, and the server knows that it is public.
trusted_proxies: [127.0.0.1]

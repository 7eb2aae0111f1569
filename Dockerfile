# For linux/amd64, linux/arm64 and linux/arm/v7. docs/deployment.md says how to run it.

FROM debian:bookworm-slim AS base
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates python3 \
    && rm -rf /var/lib/apt/lists/*
ENV PATH=/opt/mamba-ner/bin:$PATH \
    MAMBA_CACHE_DIR=/var/cache/mamba-ner

FROM base AS build
RUN apt-get update \
    && apt-get install --yes --no-install-recommends gcc libc6-dev python3-dev python3-venv \
    && python3 -m venv /opt/mamba-ner
COPY . /source
# Such as "[parquet]".
ARG EXTRAS=""
RUN pip install --no-cache-dir --constraint /source/constraints.txt "/source$EXTRAS" \
    && pip uninstall --yes pip setuptools
# The first use compiles the starter.
RUN python -c "import mamba; mamba.Tagger()"

FROM base
RUN useradd --uid 10001 --home-dir /var/lib/mamba-ner --shell /usr/sbin/nologin mamba-ner \
    && install --directory --owner 10001 --mode 0700 /var/lib/mamba-ner
COPY --from=build /opt/mamba-ner /opt/mamba-ner
COPY --from=build --chown=10001 /var/cache/mamba-ner /var/cache/mamba-ner
# Makes /var/lib/mamba-ner the state folder of every command.
ENV XDG_STATE_HOME=/var/lib
USER 10001
VOLUME /var/lib/mamba-ner
EXPOSE 8201
HEALTHCHECK --timeout=10s --start-period=30s CMD ["python", "-c", \
    "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8201); c.request('GET', '/healthz'); assert c.getresponse().status == 200"]
ENTRYPOINT ["mamba-ner"]
CMD ["serve", "--host", "0.0.0.0"]

FROM swift:6.3-bookworm AS build
RUN apt-get update && apt-get install -y --no-install-recommends make
WORKDIR /backstack
# The libraries come first, so that a change to the sources reuses their layer.
COPY Makefile ./
RUN make build-packages
COPY . ./
RUN make release \
    && install --strip .build/release/backstack /usr/local/bin/backstack

FROM debian:bookworm-slim
# What the binary needs at run time, and curl for the health check. A test holds docs/installing.md to this list.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl libcurl4 libjemalloc2 libmicrohttpd12 \
        libpq5 libsodium23 libsqlite3-0 libyaml-0-2 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home --shell /usr/sbin/nologin backstack \
    && install --directory --owner backstack --group backstack /data
COPY --from=build /usr/local/bin/backstack /usr/local/bin/backstack

USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8080
ENV BACKSTACK_HOST=0.0.0.0 BACKSTACK_PORT=8080 BACKSTACK_STORE=/data/backstack.db
HEALTHCHECK --interval=10s --timeout=3s \
    CMD curl --fail --silent --show-error --noproxy '*' "http://127.0.0.1:${BACKSTACK_PORT}/readyz" || exit 1
ENTRYPOINT ["backstack"]
CMD ["serve"]

FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN packaging/build-deb

# Bookworm has PostgreSQL 15, and a data volume opens only in the major version that wrote it.
FROM debian:bookworm-slim
COPY --from=build /source/target/debian/guildhall_*.deb /tmp/guildhall.deb
# The user's id is fixed, since it owns the volumes.
RUN useradd --system --uid 990 --user-group --home-dir /var/lib/guildhall guildhall \
    && mkdir -p /etc/postgresql-common/createcluster.d \
    && echo 'create_main_cluster = false' >/etc/postgresql-common/createcluster.d/guildhall.conf \
    && apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends /tmp/guildhall.deb \
    && install -d -o guildhall -g guildhall -m 700 /var/backups/guildhall \
    && rm -r /tmp/guildhall.deb /etc/guildhall.env /var/lib/apt/lists/*

USER guildhall
ENV XDG_DATA_HOME=/var/lib GUILDHALL_BACKUP_DIR=/var/backups/guildhall GUILDHALL_PG_MIRROR=off
VOLUME /var/lib/guildhall /var/backups/guildhall
EXPOSE 80 443
ENTRYPOINT ["guildhall"]
CMD ["serve"]

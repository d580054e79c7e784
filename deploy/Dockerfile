# From the top of the checkout: docker build -f deploy/Dockerfile -t meadow .
FROM debian:12-slim AS build
WORKDIR /src
COPY deploy/packages.sh deploy/packages.txt deploy/
RUN bash -c '. deploy/packages.sh && install_packages build package'
COPY . .
RUN deploy/build-packages

FROM debian:12-slim
COPY --from=build /src/build-deb/packages/meadow-server_*.deb /tmp/
# The user is made first so that its number, and so a volume's owner, is the same in every build.
RUN groupadd --gid 7337 meadow \
    && useradd --uid 7337 --gid 7337 --home-dir /var/lib/meadow --shell /usr/sbin/nologin meadow \
    && apt-get -qq update \
    && apt-get -qq install --no-install-recommends /tmp/meadow-server_*.deb \
    && rm -rf /tmp/*.deb /var/lib/apt/lists/*
ENV MEADOWD_CONFIG=/etc/meadow/meadowd.ini \
    MEADOWD_SERVER_DATA=/var/lib/meadow \
    MEADOWD_SERVER_LISTEN=0.0.0.0:7337 \
    MEADOWD_HTTP_LISTEN=0.0.0.0:7338
USER 7337:7337
VOLUME /var/lib/meadow
EXPOSE 7337 7338
HEALTHCHECK --interval=15s --timeout=5s --start-period=10s CMD ["meadowctl", "status"]
ENTRYPOINT ["meadowd"]

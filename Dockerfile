FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm pack \
 && npm install --global --prefix /opt/skein --no-audit --no-fund ./skein-*.tgz

FROM node:22-bookworm-slim
COPY --from=build /opt/skein /opt/skein
# A new volume takes its owner and mode from this folder.
RUN install --directory --owner=node --group=node --mode=700 /data
ENV PATH=/opt/skein/bin:$PATH SKEIN_HOST=0.0.0.0 SKEIN_DATA=/data PORT=3000
# The image's `node` user, by number so that an orchestrator can see that it is not root.
USER 1000:1000
WORKDIR /data
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=30s --timeout=5s --start-period=2m \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/api/health`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
# With no shell in between, SIGTERM reaches Skein, which then rests its work and exits.
ENTRYPOINT ["skein"]
CMD ["serve"]

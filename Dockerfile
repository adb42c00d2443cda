FROM node:22-bookworm AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci
COPY . .
RUN npm run build && npm prune --omit=dev
# Of the source, the server reads only the skills, and the sample's lecture and site.
RUN find server -type f ! -name '*.md' ! -path 'server/demo/sample/site/*' -delete && find server -type d -empty -delete

FROM node:22-bookworm-slim
# For films and for screenshots of pages. Without them the server leaves those tools out.
RUN apt-get update \
  && apt-get install -y --no-install-recommends ffmpeg chromium tini \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o node -g node /data
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY --from=build /app/server server
USER node
ENV NODE_ENV=production PENTIMENTO_DATA=/data
VOLUME /data
EXPOSE 4400
HEALTHCHECK CMD ["node", "-e", "fetch('http://127.0.0.1:4400/healthz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["tini", "--", "node", "/app/dist/server/cli/main.js"]
CMD ["serve", "--host", "0.0.0.0"]

# The full image has the compiler that better-sqlite3 needs where it cannot download a binary.
FROM node:24-bookworm AS build
WORKDIR /src
COPY . .
RUN npm ci --ignore-scripts && npm run build
RUN npm prune --omit=dev --ignore-scripts && rm -r node_modules/@shorthop && npm rebuild better-sqlite3 bcrypt
RUN mkdir bin data && ln -s ../dist/shorthop.js bin/shorthop && chmod 755 dist/shorthop.js

FROM node:24-bookworm-slim
WORKDIR /app
COPY --from=build /src/package.json package.json
COPY --from=build /src/node_modules node_modules
COPY --from=build /src/dist dist
COPY --from=build /src/bin bin
COPY --from=build --chown=1000:1000 /src/data /data
ENV PATH=/app/bin:$PATH SHORTHOP_HOST=0.0.0.0 SHORTHOP_PORT=8080 SHORTHOP_DATA_DIR=/data
# The image's own "node" user, by number so that Kubernetes can tell that it is not root.
USER 1000:1000
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.SHORTHOP_PORT}/api/health`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["shorthop"]
CMD ["serve"]

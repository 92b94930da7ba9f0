services:
  skein:
    build: .
    restart: unless-stopped
    # Reaps what MCP servers and external agents leave behind.
    init: true
    stop_grace_period: 30s
    ports:
      - "127.0.0.1:3000:3000"
    env_file:
      - path: .env
        required: false
    # These win over .env, which may be written for a server outside a container.
    environment:
      PORT: "3000"
      SKEIN_HOST: 0.0.0.0
      SKEIN_DATA: /data
    volumes:
      - data:/data
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true

volumes:
  data:

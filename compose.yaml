# Settings go in a file named .env beside this one. See docs/reference/packages.md.
name: guildhall

services:
  guildhall:
    build: .
    env_file: .env
    environment:
      GUILDHALL_DOMAIN: ${GUILDHALL_DOMAIN:?put GUILDHALL_DOMAIN=guild.example in .env}
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - data:/var/lib/guildhall
      - backups:/var/backups/guildhall
    init: true
    restart: unless-stopped
    # The server finishes its requests, and then stops PostgreSQL.
    stop_grace_period: 330s
    shm_size: 256m

volumes:
  data:
  # External, so that `docker compose down --volumes` leaves it.
  backups:
    name: guildhall_backups
    external: true

#!/usr/bin/env bash
# Runs the example bot against a demo server in a temporary folder.
set -euo pipefail

binary=${1:?usage: check.sh PATH_TO_GUILDHALL}
bot=$(dirname "$0")/bot.py
folder=$(mktemp -d)
chmod 755 "$folder" # Under root, PostgreSQL runs as another user.
server='' follower=''

stop() { kill "$1" 2>/dev/null && wait "$1" || true; }
trap 'stop "$follower"; stop "$server"; rm -rf "$folder"' EXIT

fail() {
  echo "example bot: $1" >&2
  tail -n 20 "$folder"/*.log >&2
  exit 1
}

# Waits up to a minute for a line of a file to match.
await() {
  for _ in $(seq 600); do
    grep -qs -- "$2" "$folder/$1" && return
    sleep 0.1
  done
  fail "no '$2' in $1"
}

serve() {
  : >"$folder/server.log"
  "$binary" serve --demo --data-dir "$folder/data" --bind "$1" >>"$folder/server.log" 2>&1 &
  server=$!
  await server.log '^listening on '
}

follow() {
  python3 "$bot" follow "$folder/bookmark" >>"$folder/feed.log" 2>>"$folder/follower.log" &
  follower=$!
}

# Usage: api TOKEN METHOD PATH [BODY]
api() {
  curl -sS --fail-with-body -X "$2" "$GUILDHALL_URL/api/v1$3" -H "Authorization: Bearer $1" \
    ${4:+-H 'Content-Type: application/json' -d "$4"}
}

# Prints a Python expression of the JSON on standard input, which is `it`.
pick() { python3 -c "import json, sys; it = json.load(sys.stdin); print($1)"; }

# Counts the requests in the server's log but for the follower's, once a marker shows that the log has caught up.
requests() {
  local marker=marker-$BASHPID-$RANDOM
  curl -sSf -o /dev/null -H "X-Request-Id: $marker" "$GUILDHALL_URL/api/v1/rules"
  await server.log "$marker"
  grep /api/v1/ "$folder/server.log" | grep -cv 'marker-\|/api/v1/events' || true
}

# Sends a chat message, which may cost one request (or $3), checks the answer against a pattern, and keeps it in $answer.
say() {
  local before cost
  before=$(requests)
  answer=$(python3 "$bot" chat <<<"$1")
  cost=$(($(requests) - before))
  [[ $cost -eq ${3:-1} ]] || fail "'$1' took $cost requests"
  [[ $answer =~ $2 ]] || fail "'$1' was answered: $answer"
}

# The caller's own settings could lead to their real data.
for name in DATABASE_URL "${!GUILDHALL_@}"; do
  [[ $name == GUILDHALL_PG_BIN ]] || unset "$name"
done
export no_proxy=127.0.0.1

serve 127.0.0.1:0
GUILDHALL_URL=$(sed -n 's/^listening on //p' "$folder/server.log")
export GUILDHALL_URL
GUILDHALL_KEY=$(GUILDHALL_PASSWORD=open-the-guildhall python3 "$bot" key guildmaster)
export GUILDHALL_KEY
scope=$(api "$GUILDHALL_KEY" GET /auth/me | pick '*it["permissions"]')
[[ $scope == 'review roster act' ]] || fail "its key may: $scope"
follow
await bookmark .
first_bookmark=$(<"$folder/bookmark")

say 'Zoë purse' 'Say join first'
for user in Zoë Rook Maud; do
  say "$user join" "Welcome, $user"
done
say 'Zoë join' 'joined already'
say 'Zoë purse' '^@Zoë You have 0 copper\.$'
say 'Zoë board' '^@Zoë #([0-9]+) [^(]*\(([^)]*)\)'
quest=${BASH_REMATCH[1]} reward=${BASH_REMATCH[2]}
say "Zoë take $quest" 'You set out on'
say "Rook take $quest" '^@Rook .*(board|available)'
say 'Rook take ../../api-keys' 'Say join, board' 0
await feed.log '^Zoë set out on'

# The follower reconnects by itself when the server comes back.
stop "$server"
serve "${GUILDHALL_URL#http://}"
say "Zoë submit $quest Found it by the river" "You earned $reward"
say 'Zoë purse' "You have $reward"
await feed.log "^Zoë completed .* for $reward"
[[ $(<"$folder/bookmark") != "$first_bookmark" ]] || fail 'the bookmark has not moved'

# What happens while the follower is stopped is announced when it starts again.
say 'Rook board' '#([0-9]+)'
stop "$follower"
say "Rook take ${BASH_REMATCH[1]}" 'You set out on'
follow
await feed.log '^Rook set out on'
[[ $(wc -l <"$folder/feed.log") -eq 3 ]] || fail 'the feed should hold three announcements, each once'

# The bot is never told who the moderators are.
master=$(api '' POST /auth/login '{"username": "guildmaster", "password": "open-the-guildhall"}' | pick 'it["access_token"]')
api "$master" PATCH /hunters/external:chat:Maud '{"permissions": ["review"]}' >/dev/null
post_for_review() {
  api "$master" POST /quests '{"title": "Rats", "needs_review": true,
    "objective": {"type": "subjugation", "name": "Rats", "power": 30}}' | pick 'it["id"]'
}
quest=$(post_for_review)
say "Zoë take $quest" 'You set out on'
say "Zoë submit $quest" 'awaits review'
say "Rook approve $quest" 'permission "review"'
say "Maud reject $quest Two got away" 'You sent Rats back'
say "Zoë submit $quest" 'awaits review'
say "Maud approve $quest" 'You approved Rats'
await feed.log '^Zoë completed Rats'
judge=$(api "$master" GET '/events?order=desc' |
  pick '*next((e["actor"]["name"], e["actor"]["via"]["name"]) for e in it["items"] if e["type"] == "quest.completed")')
[[ $judge == 'Maud Example bot' ]] || fail "the approval went under the names: $judge"

quest=$(post_for_review)
say "Maud take $quest" 'You set out on'
say "Maud submit $quest" 'awaits review'
say "Maud approve $quest" 'Ask another officer'

echo 'example bot: ok'

import type { Build } from '../../model/build.ts';
import { shellQuote } from '../../model/text.ts';

/** Starts each line of the script's own on standard output, where login scripts also write. */
export const MARK = '@kubelet-preflight ';

/**
 * What ssh is asked to run. The user's login shell reads it first, so it means the same in sh, csh and fish. The
 * script follows as the first line of input, and `read` takes no more than that line, which leaves the upload alone.
 */
export const REMOTE_COMMAND = `/bin/sh -c 'read -r script && eval "$(printf %b "$script")"'`;

const PRELUDE = String.raw`
say() { printf '\n${MARK}%s\n' "$(printf %s "$*" | tr '\n' ' ')"; }
give_up() { say "error $*"; exit 1; }
`;

const ESCALATE = `
if [ "$(id -u)" != 0 ]; then
  if ! command -v sudo > /dev/null; then refusal='sudo is not installed'
  elif refusal=$(sudo -n /bin/sh -c : 2>&1 < /dev/null); then exec sudo -n /bin/sh -c "$work"
  fi
  say "without-root $refusal"
fi
exec /bin/sh -c "$work"
`;

/** Everything happens as the user who will run the agent, so under sudo the login user never owns the file. */
const PLACE_AND_RUN = String.raw`
for tool in find gzip sha256sum; do command -v $tool > /dev/null || give_up "the host has no $tool"; done
uid=$(id -u)
umask 077
holds() { [ -n "$(find "$@" 2> /dev/null)" ]; }
private() { holds "$1" -prune -type "$2" -user "$uid" -perm -700 ! -perm -020 ! -perm -002; }
# Nobody else can rename anything on the way to this folder.
shielded() {
  holds "$1" -prune -type d \( -user 0 -o -user "$uid" \) \( -perm -1000 -o ! -perm -020 ! -perm -002 \) &&
    { [ "$1" = / ] || shielded "$(dirname "$1")"; }
}
runs_programs() { echo '#!/bin/sh' > "$draft" && chmod 700 "$draft" && "$draft"; } 2> /dev/null
has_room() { df -Pk "$folder" | { read -r _; read -r _ _ _ free _; ! [ "$free" -lt "$kib" ]; }; } 2> /dev/null
verified() { private "$1" f && [ "$(sha256sum < "$1")" = "$sha256  -" ]; }

draft= chosen= refusals=
trap '[ -z "$draft" ] || rm -f "$draft"' EXIT
trap 'exit 1' HUP INT TERM PIPE
for base in "$TMPDIR" /var/tmp /tmp "$HOME" /var/cache /usr/local/lib /run /dev/shm; do
  base=$([ -n "$base" ] && cd -P -- "$base" 2> /dev/null && pwd) || continue
  folder=$base/.kubelet-preflight-$uid
  agent=$folder/$sha256
  if ! shielded "$base"; then why='others can change it'
  elif ! mkdir -m 700 "$folder" 2> /dev/null && [ ! -e "$folder" ]; then why='cannot write'
  elif ! private "$folder" d; then why="$folder is not private"
  else
    draft=$folder/draft.$$
    if ! runs_programs; then why='noexec or full'
    elif verified "$agent"; then chosen=reuse; break
    elif has_room; then chosen=upload; break
    else why='no room'
    fi
    rm -f "$draft"; draft=
    rmdir "$folder" 2> /dev/null
  fi
  refusals="$refusals; $base: $why"
done
[ -n "$chosen" ] || give_up "no folder can hold the agent$refusals"

if [ "$chosen" = upload ]; then
  # Earlier builds go, but not what another run is busy with.
  find "$folder" -type f -mmin +10 -exec rm -f {} +
  say "send $machine"
  gzip -dc > "$draft" || give_up "could not unpack the upload in $folder"
  verified "$draft" || give_up 'the upload does not match its SHA-256'
  mv -f "$draft" "$agent" || give_up "could not write $agent"
fi
say report
"$agent" "$@" < /dev/null
say "exit $?"
`;

/** The line to send first. The script answers `send ARCHITECTURE` if it wants the gzipped build as the rest of its input. */
export function remoteScript(builds: readonly Build[], args: readonly string[]): string {
  const choices = builds.map(
    ({ architecture, digest, bytes }) =>
      `  ${shellQuote(`Linux ${architecture}`)}) sha256=${digest('sha256')} kib=${Math.ceil(bytes.length / 1024)} ;;`,
  );
  const work = [
    // The user's own PATH may name folders that others can write to.
    'export PATH=/usr/sbin:/usr/bin:/sbin:/bin',
    PRELUDE,
    'system=$(uname -s) machine=$(uname -m)',
    'case "$system $machine" in',
    ...choices,
    '  *) give_up "no build for $system $machine: add one with --binary" ;;',
    'esac',
    `set -- ${args.map(shellQuote).join(' ')}`,
    PLACE_AND_RUN,
  ].join('\n');
  const script = `work=${shellQuote(work)}${PRELUDE}${ESCALATE}`;
  return `${script.replaceAll('\\', '\\\\').replaceAll('\n', '\\n')}\n`;
}

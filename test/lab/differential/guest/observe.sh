#!/bin/bash
# observe.sh PATIENCE WATCH: starts the kubelet, and prints "runs", or "stops: " and the reason.
# Only systemd, the process table and the kubelet's own log are consulted.
patience=$1 watch=$2

unit() { systemctl show kubelet --value --property "$1"; }
log() { journalctl --quiet --output cat --unit kubelet --after-cursor "$cursor"; }
pod_process() { pgrep --oldest --full '^sh -c echo start'; }
kubelet_is_up() { [ "$(unit SubState)" = running ] && [ "$(unit InvocationID)" = "$invocation" ]; }
complaint() { log | grep -E "$1" | tail -1 | sed -E 's/^.*\.go:[0-9]+\] //' | cut -c 1-400; }

# Succeeds when the pod starts, and it and the kubelet last for $watch seconds. Status 2: nothing happened in time.
attempt() {
  cursor=$(journalctl --quiet --lines 0 --show-cursor | sed 's/^-- cursor: //')
  reason=$(timeout "$patience" systemctl restart kubelet 2>&1 | head -1)
  invocation=$(unit InvocationID)
  local deadline=$((SECONDS + patience)) pod
  until pod=$(pod_process); do
    kubelet_is_up || { exited; return 1; }
    reason=$(complaint 'Error syncing pod|Failed to admit pod|Pod admission denied|Predicate failed on Pod')
    [ -z "$reason" ] || return 1
    [ $SECONDS -lt $deadline ] || { reason="no pod after $patience s: $(complaint '^E[0-9]{4}')"; return 2; }
    sleep 0.7
  done
  sleep "$watch"
  kubelet_is_up || { exited; return 1; }
  [ "$(pod_process)" = "$pod" ] && [ "$(wc -l < /run/lab/starts)" = 1 ] || { reason='the pod was killed'; return 3; }
}

exited() {
  journalctl --sync
  reason="the kubelet is down: $reason $(complaint '^[EF][0-9]{4}|^Error|^panic|Failed (at|to) |No such file|not found|Refusing')"
}

attempt
status=$?
# systemd and the kubelet both retry, so a first error proves nothing. It has to come again.
if [ $status = 1 ]; then
  attempt
  status=$?
fi
[ $status = 0 ] && echo runs || echo "stops: $reason"

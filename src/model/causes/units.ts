import type { Cause } from './cause.ts';

export const UNIT_CAUSES = {
  'extra-program-unusable': {
    check: 'binaries',
    summary: "a program that the agent's config asks for is missing or cannot run",
    fix: 'Install it, or take it out of extra_programs.',
  },
  'library-missing': {
    check: 'binaries',
    summary: 'a program needs a library that this host lacks',
    fix: 'Run the program with --version, and install the library that it names; for runc it is most often libseccomp. Or install a build that is static or made for this distribution.',
  },
  'program-cannot-run': {
    check: 'binaries',
    summary: 'a program that the node needs is missing or cannot run',
    fix: 'Install it at that path, whole, with mode 0755, for this architecture, with its libraries, and not on a noexec mount. A script needs a first line that names an installed interpreter.',
  },
  'program-is-text': {
    check: 'binaries',
    summary: 'a program is a text file',
    fix: 'It is probably the error page of a failed download: look with head -c 200. Download it again with curl -fL, and compare its checksum.',
  },
  'program-missing': {
    check: 'binaries',
    summary: 'a program that the node needs is not installed',
    fix: 'Install it at that path, or correct the unit. If the file exists, its interpreter is missing: a script with CRLF line ends fails so.',
  },
  'program-not-executable': {
    check: 'binaries',
    summary: 'a program that the node needs may not be run',
    fix: 'If the file is the program that is meant, make it executable, move it off any noexec mount, and under SELinux run restorecon on it.',
  },
  'apparmor-parser-missing': {
    check: 'host-tools',
    summary: 'AppArmor is on, and the runtime cannot load its profile',
    fix: 'Install the apparmor package, which has apparmor_parser, and restart the runtime.',
  },
  'path-not-expanded': {
    check: 'host-tools',
    summary: "the kubelet's PATH holds a variable, which systemd does not expand",
    fix: "Write out every directory of the PATH in the kubelet's unit, /usr/sbin and /usr/bin included.",
  },
  'tool-missing': {
    check: 'host-tools',
    summary: 'a system tool that the node needs is not installed',
    fix: 'Install the package that has it.',
  },
  'kubelet-down': {
    check: 'kubelet-health',
    summary: 'the kubelet does not run',
    fix: 'Read journalctl -u kubelet in full, or run kubelet-preflight on the node.',
  },
  'kubelet-exits': {
    check: 'kubelet-health',
    summary: 'the kubelet exits with an error',
    fix: "Read the kubelet's last error in full (journalctl -u kubelet --no-pager), and remove its cause.",
  },
  'kubelet-held': {
    check: 'kubelet-health',
    summary: 'the gate holds the kubelet',
    fix: 'Run kubelet-preflight on the node, and apply the fix that it prints.',
  },
  'reload-pending': {
    check: 'pending-restart',
    summary: 'systemd has not loaded the changed files of a unit',
    fix: 'Run systemctl daemon-reload.',
  },
  'restart-pending': {
    check: 'pending-restart',
    summary: 'a service has not been restarted since it was changed',
    fix: 'Once no check fails, restart it.',
  },
  'environment-file-missing': {
    check: 'units',
    summary: 'an environment file that the unit requires is missing',
    fix: 'Restore the file in EnvironmentFile= (systemctl cat kubelet), or put a dash before its path.',
  },
  'first-command-fails': {
    check: 'units',
    summary: 'a command that runs before the daemon fails',
    fix: 'Correct the ExecStartPre= line, or put a dash before its program.',
  },
  'flags-not-passed': {
    check: 'units',
    summary: 'flags never reach the kubelet',
    fix: 'Move them to the environment file that the unit reads last (systemctl cat kubelet).',
  },
  'kubeconfig-not-passed': {
    check: 'units',
    summary: 'kubelet.service passes no --kubeconfig',
    fix: "Restore the drop-in 10-kubeadm.conf from kubeadm's package.",
  },
  'kubelet-not-enabled': {
    check: 'units',
    summary: 'kubelet.service is not enabled',
    fix: 'Run systemctl enable kubelet.',
  },
  'kubelet-not-root': {
    check: 'units',
    summary: 'the kubelet does not run as root',
    fix: 'Remove User= from its unit.',
  },
  'required-unit-failed': {
    check: 'units',
    summary: 'a unit or a mount that the kubelet requires failed',
    fix: 'Find it with systemctl --failed and systemctl list-dependencies kubelet, and read its journal.',
  },
  'required-unit-hangs': {
    check: 'units',
    summary: 'a unit that the kubelet waits for does not finish starting',
    fix: 'Find it with systemctl list-jobs, and read its journal.',
  },
  'socket-unit-missing': {
    check: 'units',
    summary: 'the runtime expects a socket from systemd, and gets none',
    fix: 'Enable and start docker.socket or cri-docker.socket, then the service.',
  },
  'unit-condition-unmet': {
    check: 'units',
    summary: 'a condition of a unit does not hold',
    fix: 'Put the path in the state that the condition asks for, or remove the condition.',
  },
  'unit-line-ignored': {
    check: 'units',
    summary: 'systemd ignores a line of a unit or of its environment file',
    fix: 'Correct the line. systemd-analyze verify names those of a unit.',
  },
  'unit-missing': {
    check: 'units',
    summary: 'kubelet.service, or a unit that it requires, is not installed',
    fix: "Install the unit that the error names, or take it out of the kubelet's Requires=.",
  },
  'unit-ordering-cycle': {
    check: 'units',
    summary: 'systemd drops the start of the kubelet, to break an ordering cycle',
    fix: 'Remove one After= or Before= among the units of the cycle, and run systemctl daemon-reload.',
  },
  'unit-refused': {
    check: 'units',
    summary: 'systemd refuses a unit of the node',
    fix: 'Unmask it, restore its environment file, or correct the line that systemd-analyze verify names. A drop-in needs an empty ExecStart= before its own. Then run systemctl daemon-reload.',
  },
  'unit-setup-fails': {
    check: 'units',
    summary: "systemd cannot set up a unit's process",
    fix: 'Correct or remove the setting of the unit for that step: WorkingDirectory= for CHDIR, User= or Group= for USER and GROUP, a Limit...= above what the host allows for LIMITS. man systemd.exec lists the others.',
  },
  'unit-times-out': {
    check: 'units',
    summary: 'systemd waits for a sign that the daemon never gives, and stops it',
    fix: 'Remove Type=forking or WatchdogSec= from the unit.',
  },
} as const satisfies Record<string, Cause>;

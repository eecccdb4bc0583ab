// What the .deb and the .rpm have in common.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import {
  CONFIG_FILE,
  configText,
  installation,
  PACKAGED_BINARY_PATH,
  PACKAGED_UNIT_FOLDER,
  RETRY_UNIT,
  TIMER_UNIT,
  UNIT_FOLDER,
  unitItems,
} from '../../src/provision/layout.ts';
import type { BaseNode } from '../base-node.ts';
import { PROJECT } from '../bundle.ts';

export interface Release {
  binary: string;
  base: BaseNode;
  version: string;
  revision: string;
  maintainer: string;
  /** Compress little, for tests. */
  fast: boolean;
}

export const SUMMARY = 'Says whether a Kubernetes or OKD node will start';
export const DESCRIPTION = [
  'Runs before every start of the kubelet, and names the file and line that',
  'would stop the node. It only reports, unless its config says mode: enforce.',
];

/** Writes a package's files below `root`, and returns their paths. */
export function stage({ binary }: Release, root: string, licencePath: string): string[] {
  const items = [
    { path: PACKAGED_BINARY_PATH, contents: readFileSync(binary) },
    { path: CONFIG_FILE, contents: configText('report') },
    { path: licencePath, contents: readFileSync(`${PROJECT}LICENSE`) },
    ...unitItems(installation(PACKAGED_BINARY_PATH), PACKAGED_UNIT_FOLDER),
  ];
  for (const item of items) {
    const path = root + item.path;
    mkdirSync(dirname(path), { recursive: true });
    if ('target' in item) symlinkSync(`../${basename(item.target)}`, path);
    else writeFileSync(path, item.contents, { mode: item.path === PACKAGED_BINARY_PATH ? 0o755 : 0o644 });
  }
  return items.map(({ path }) => path);
}

/** Shell, after an installation or an upgrade. The kubelet is left alone. */
export const AFTER_INSTALL = `if [ -d /run/systemd/system ]; then systemctl daemon-reload || true; fi
if [ -e /etc/kubelet-preflight/installed.json ] && [ -e ${UNIT_FOLDER}/kubelet-preflight.service ]; then
  echo "An earlier 'kubelet-preflight install' hides this package. To hand over, run: ${PACKAGED_BINARY_PATH} install"
fi`;

const UNITS = installation()
  .units.map(({ name }) => name)
  .join(' ');

/** Shell, after a removal. A kubelet that was held, and that nobody has stopped, starts. */
export const AFTER_REMOVAL = `if [ ! -e ${UNIT_FOLDER}/kubelet-preflight.service ]; then
  rm -f ${UNIT_FOLDER}/timers.target.wants/${TIMER_UNIT}
  if [ -d /run/systemd/system ]; then
    waiting=
    if [ -e /run/kubelet-preflight/held ] && systemctl --quiet is-active ${RETRY_UNIT}; then waiting=yes; fi
    systemctl stop ${UNITS} 2> /dev/null || true
    systemctl reset-failed ${UNITS} 2> /dev/null || true
    systemctl daemon-reload || true
    rm -rf /run/kubelet-preflight /run/motd.d/90_kubelet-preflight.motd
    if [ -n "$waiting" ]; then
      systemctl reset-failed kubelet.service || true
      systemctl --no-block start kubelet.service || true
    fi
  fi
fi`;

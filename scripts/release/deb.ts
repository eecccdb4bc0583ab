import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';
import { CONFIG_FILE } from '../../src/provision/layout.ts';
import { AFTER_INSTALL, AFTER_REMOVAL, DESCRIPTION, type Release, SUMMARY, stage } from './contents.ts';

export async function makeDeb(release: Release, root: string, folder: string): Promise<void> {
  const { binary, base, version, revision, maintainer, fast } = release;
  stage(release, root, '/usr/share/doc/kubelet-preflight/copyright');
  const control = [
    'Package: kubelet-preflight',
    `Version: ${version}-${revision}`,
    `Architecture: ${base.architecture.deb}`,
    `Maintainer: ${maintainer}`,
    `Installed-Size: ${Math.ceil(statSync(binary).size / 1024)}`,
    `Depends: libc6 (>= ${base.glibc}), libstdc++6${base.needsLibatomic ? ', libatomic1' : ''}`,
    'Section: admin',
    'Priority: optional',
    `Description: ${SUMMARY}`,
    ...DESCRIPTION.map((line) => ` ${line}`),
  ];
  const script = (action: string, body: string): string =>
    `#!/bin/sh\nset -e\n[ "$1" = ${action} ] && [ -z "$DPKG_ROOT" ] || exit 0\n${body}\n`;
  mkdirSync(`${root}/DEBIAN`);
  writeFileSync(`${root}/DEBIAN/control`, `${control.join('\n')}\n`);
  writeFileSync(`${root}/DEBIAN/conffiles`, `${CONFIG_FILE}\n`);
  writeFileSync(`${root}/DEBIAN/postinst`, script('configure', AFTER_INSTALL), { mode: 0o755 });
  writeFileSync(`${root}/DEBIAN/postrm`, script('remove', AFTER_REMOVAL), { mode: 0o755 });
  const compression = fast ? ['-Zgzip', '-z1'] : ['-Zxz'];
  await execa('dpkg-deb', ['--root-owner-group', ...compression, '--build', root, folder]);
}

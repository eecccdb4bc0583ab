import { execa } from 'execa';
import { cached } from '../harness/index.ts';

/** A folder with the files of a Debian package. Installing these would start a server, or rebuild the initramfs. */
export function unpackedPackage(name) {
  return cached(`package-${name}`, (cwd) =>
    execa('sh', ['-ec', `apt-get download -qq ${name}; dpkg-deb -x ./*.deb .`], { cwd }),
  );
}

import type { Docker } from '../../../facts/runtime/docker/config.ts';
import { DAEMON_JSON } from '../../../facts/runtime/docker/options.ts';
import type { DockerRefusal } from '../../../facts/runtime/docker/refusals.ts';
import { place } from '../../../model/evidence.ts';
import type { Problem } from '../../../model/problem.ts';
import { nearest } from '../../../model/text.ts';
import { fileRefused, refusal, rewrite, unknownFlag } from '../wording.ts';

export function dockerRefused({ file }: Docker, why: DockerRefusal): Problem {
  switch (why.kind) {
    case 'unknown-flag':
      return unknownFlag('Docker', why.flag, why.meant);
    case 'unknown-key': {
      const {
        keys: [key = ''],
        node: { value = 'systemd', source },
        meant,
      } = why.stray;
      const isDriver = /cgroup.?driver/i.test(key);
      const instead = isDriver
        ? `"exec-opts": ["native.cgroupdriver=${value}"]`
        : `"${meant ?? nearest(key, [...DAEMON_JSON.keys()])}"`;
      return refusal('Docker', `Docker knows no "${key}" in ${file.value}`, `"${key}" matches none of its options`, {
        cause: 'docker-config-invalid',
        evidence: [source],
        fix: {
          text: `Write ${instead} in its place in ${place(source)}, or remove it. Then restart Docker.`,
          steps: meant && !isDriver ? rewrite(source, `"${key}"`, instead) : undefined,
        },
      });
    }
    case 'given-twice': {
      const {
        key,
        inFile,
        flag: { value: flag, source },
      } = why;
      const reason = `${key} is given both in ${file.value} and as the flag ${flag}, which it refuses even when the two agree`;
      const inUnit = /^(?:\/usr)?\/lib\//.test(source.path)
        ? `${place(source)} (through a drop-in that resets ExecStart=, as an upgrade restores that file)`
        : place(source);
      return refusal('Docker', `${key} is set both in daemon.json and by a flag`, reason, {
        cause: 'docker-option-twice',
        evidence: [inFile, source],
        fix: `Keep one: remove "${key}" from ${place(inFile)}, or ${flag} and its value from ${inUnit}. Then run systemctl daemon-reload, and restart Docker.`,
      });
    }
    case 'unknown-driver': {
      const { value, source } = why.option;
      return refusal(
        'Docker',
        "Docker's native.cgroupdriver is not valid",
        `native.cgroupdriver=${value} is not supported`,
        {
          cause: 'docker-config-invalid',
          evidence: [source],
          fix: `Write native.cgroupdriver=systemd or native.cgroupdriver=cgroupfs in ${place(source)}, then restart Docker.`,
        },
      );
    }
    default:
      return fileRefused('Docker', why);
  }
}

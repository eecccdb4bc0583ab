// Pieces of OKD hosts, for the tests of the checks that read them.

/** A service record. Each step is `start`, `ok`, `fail: ERROR`, or `STAGE`, `STAGE ok`, `STAGE fail: ERROR`. */
export function record(...steps) {
  const entries = steps.flatMap((step) => {
    const [, stage, outcome, errorMessage] =
      /^(?!start$|ok$|fail\b)?((?!start$|ok$|fail\b)\S+)? ?(start|ok|fail)?(?:: (.*))?$/s.exec(step);
    const end = { result: outcome === 'ok' ? 'success' : 'failure', errorMessage };
    if (!stage) return outcome === 'start' ? [{ phase: 'service start' }] : [{ phase: 'service end', ...end }];
    return [{ phase: 'stage start', stage }, ...(outcome ? [{ phase: 'stage end', stage, ...end }] : [])];
  });
  const timed = entries.map((entry, minute) => ({
    timestamp: new Date(Date.UTC(2023, 2, 6, 10, minute)).toISOString().replace('.000', ''),
    ...entry,
  }));
  return JSON.stringify(timed, null, 2);
}

export const recordOf = (name, ...steps) => ({ [`/var/log/openshift/${name}.json`]: record(...steps) });

/** Probes for a running systemd. `states` gives the ActiveState of units, and `errors` their journal's last error. */
export function systemd(states, errors = {}) {
  const show = (unit) => `LoadState=loaded\nActiveState=${states[unit.replace('.service', '')] ?? 'inactive'}`;
  return {
    program: ({ args }) => ({ exitCode: 0, stderr: '', stdout: args.slice(3).map(show).join('\n\n') }),
    'unit-error': ({ unit }) => errors[unit.replace('.service', '')] ?? null,
  };
}

export const NO_NODE_PACKAGES = {
  '/usr/bin/hyperkube': null,
  '/usr/bin/kubelet': null,
  '/usr/bin/crio': null,
  '/usr/lib/systemd/system/crio.service': null,
};

export const deployment = (digit, os = 'fedora-coreos') => `/sysroot/ostree/deploy/${os}/deploy/${digit.repeat(64)}.0`;

export const fedoraCoreOs = (build) => ({
  '/usr/lib/os-release': `ID=fedora\nVARIANT_ID=coreos\nPRETTY_NAME="Fedora CoreOS ${build}"\nOSTREE_VERSION='${build}'\n`,
});

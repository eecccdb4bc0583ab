// Holds a report against the `expect` of its case. test/cases/README.md gives the rules.

export function statuses(checks) {
  return Object.fromEntries(checks.map(({ id, status }) => [id, status]));
}

export function shortfalls({ verdict, check, quiet, names = [] }, checks) {
  const having = (status) => checks.filter((one) => one.status === status);
  const said = (status) => having(status).map(({ id, summary }) => `${status} ${id}: ${summary}`);
  const findings = checks.flatMap((one) => one.findings);
  const faults = [
    ...findings.filter(({ summary }) => summary.includes('the check itself went wrong')).map(({ summary }) => summary),
    ...findings
      .filter(({ status, fix }) => ['fail', 'warn'].includes(status) && !fix)
      .map(({ summary }) => `no fix: ${summary}`),
    ...(having('fail').length > (verdict === 'fail' ? 2 : 0) ? said('fail') : []),
    ...(quiet ? said('warn') : []),
  ];
  if (verdict === 'pass') {
    const passed = check ? ['pass', 'skip'].includes(statuses(checks)[check]) : having('pass').length > 0;
    return passed ? faults : [...faults, `${check ?? 'no check'} passed`];
  }
  const namesAll = (one) => {
    const text = JSON.stringify(one).toLowerCase();
    return names.every((name) =>
      [name].flat().some((any) => text.includes(JSON.stringify(String(any)).slice(1, -1).toLowerCase())),
    );
  };
  const found = having(verdict).some((one) => (!check || one.id === check) && namesAll(one));
  return found ? faults : [...faults, `no ${verdict} of ${check ?? 'any check'} names ${names}`, ...said(verdict)];
}

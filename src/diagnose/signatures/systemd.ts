/** systemd cannot run a unit's program. */
export const EXEC = [
  'Failed at step EXEC',
  'Failed to locate executable',
  'Unable to locate executable',
  'Failed to execute',
];

/** systemd fails before it comes to the program. An exit status from 200 to 249 names the step too. */
export const SETUP = {
  says: ['Failed at step ', 'code=exited, status=2'],
  step: String.raw`(?:Failed at step |status=2[0-4]\d/)(?!EXEC\b)([A-Z_]{3,})`,
};

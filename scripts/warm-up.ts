// Runs the bundle once, and adds the functions that it called to the code cache.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { compileBundle } from './compile-bundle.ts';

const { BUNDLE = '', CACHE = '' } = process.env;
const { script, run } = compileBundle(readFileSync(BUNDLE), existsSync(CACHE) ? readFileSync(CACHE) : undefined);
process.on('exit', () => writeFileSync(CACHE, script.createCachedData()));
run(require);

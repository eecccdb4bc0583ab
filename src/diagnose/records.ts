import { tellingLine } from '../model/image-errors.ts';
import { openStage, parseServiceRecord } from '../model/service-record.ts';
import { type LineReader, readText } from './line-reader.ts';

/** Retells a service record as the journal lines that the signatures know. Only its last run counts. */
export function readRecord(unit: string, text: string, reader: LineReader): void {
  const run = parseServiceRecord(text)?.last;
  const say = (time: string, words: string, line: number): void => readText(reader, `${time} ${words}`, line);
  if (run) {
    const stage = openStage(run);
    const error = tellingLine(stage?.error ?? run.error ?? '');
    const [time, line] = [run.endedAt ?? stage?.startedAt ?? run.startedAt, stage?.line ?? run.line];
    const where = stage ? ` at stage ${stage.name}` : '';
    if (run.result === 'success') say(time, `Finished ${unit}`, run.line);
    else say(time, `${unit} ${run.result ? 'failed' : 'is'}${where}${error && `: ${error}`}`, line);
  }
  reader.close();
}

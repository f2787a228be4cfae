// Numbers as people read them. What is no number is shown as a dash.

function formatWith(format) {
  return value => Number.isFinite(value) ? format(value) : '–';
}

const formatCount = formatWith(value => Math.round(value).toLocaleString('en-US'));

const formatNumber = formatWith(value => {
  const size = Math.abs(value);
  if (size >= 1e15 || (size > 0 && size < 1e-4)) return value.toExponential(2);
  return size >= 1000 ? formatCount(value) : String(Number(value.toPrecision(4)));
});

const formatShare = formatWith(share => `${Number((100 * share).toFixed(share < 0.1 ? 1 : 0))}%`);

function withUnit(value, unit) {
  return `${value >= 100 ? Math.round(value) : Number(value.toPrecision(3))}\u00a0${unit}`;
}

function bytePower(bytes) {
  return Math.max(0, Math.min(5, Math.floor(Math.log2(bytes) / 10)));
}

const formatBytes = formatWith(bytes => {
  const power = bytePower(Math.max(bytes, 1));
  return withUnit(bytes / 1024 ** power, ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'][power]);
});
/** Charts put their ticks at round multiples of this. */
formatBytes.unit = bytes => 1024 ** bytePower(Math.max(bytes, 1));

const formatSeconds = formatWith(seconds => {
  if (seconds <= 0) return '0\u00a0s';
  if (seconds < 1e-3) return withUnit(seconds * 1e6, 'µs');
  if (seconds < 1) return withUnit(seconds * 1e3, 'ms');
  if (seconds < 120) return withUnit(seconds, 's');
  return seconds < 7200 ? withUnit(seconds / 60, 'min') : withUnit(seconds / 3600, 'h');
});

/** A moment, in seconds into the run. */
const formatMoment = formatWith(seconds => `${seconds.toFixed(seconds < 100 ? 3 : 1)}\u00a0s`);

function formatDate(secondsSince1970) {
  const style = {dateStyle: 'medium', timeStyle: 'medium'};
  return secondsSince1970 ? new Date(secondsSince1970 * 1000).toLocaleString([], style) : '–';
}

function countOf(count, noun) {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

function shortened(text, most) {
  const characters = [...text];
  return characters.length > most ? `${characters.slice(0, most - 1).join('')}…` : text;
}

function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function colourOf(index) {
  return `var(--c${Math.abs(index) % 8})`;
}

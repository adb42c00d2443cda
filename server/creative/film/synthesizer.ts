import { type Layer, secondsOf, type Tone, tonesOf } from "./tune.ts";

const RATE = 32_000;
/** Leaves room for the encoder, which overshoots. */
const PEAK = 0.7;

/** Gives a tone's next sample, from its pitch now and the share of its length that has passed. */
type Oscillator = (hertz: number, passed: number) => number;

/** A sum of sine waves, each as [multiple of the pitch, level, how fast it dies away]. */
const partials = (waves: [number, number, number][]) => (): Oscillator => {
  let phase = 0;
  return (hertz, passed) => {
    phase += (2 * Math.PI * hertz) / RATE;
    let sum = 0;
    for (const [multiple, level, decay] of waves)
      if (hertz * multiple < RATE / 2) sum += level * Math.exp(-decay * passed) * Math.sin(phase * multiple);
    return sum;
  };
};

/** White noise through a two-pole resonator at the pitch. The seed makes the same layers give the same bytes. */
function noise(seed: number): Oscillator {
  let [state, last, beforeLast] = [seed, 0, 0];
  return (hertz) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) | 0;
    const angle = 2 * Math.PI * Math.min(hertz / RATE, 0.45);
    const radius = Math.exp(-angle / 4);
    const gain = 2 * Math.sin(angle) * Math.sqrt(1 - radius);
    [last, beforeLast] = [
      gain * (state / 2 ** 31) + 2 * radius * Math.cos(angle) * last - radius ** 2 * beforeLast,
      last,
    ];
    return last;
  };
}

const OSCILLATORS: Record<Layer["wave"], (seed: number) => Oscillator> = {
  sine: partials([[1, 1, 0]]),
  reed: partials([1, 2, 3, 5].map((multiple) => [multiple, 0.7 / multiple, 0])),
  pluck: partials([1, 2, 3, 4, 5].map((multiple) => [multiple, 0.7 / multiple, 1.5 + 1.5 * multiple])),
  // The modes of a struck metal bar.
  bell: partials([1, 2.76, 5.4, 8.93].map((multiple) => [multiple, 0.6 / Math.sqrt(multiple), 4 + multiple])),
  noise,
};

function addTone(samples: Float32Array, { wave, swell, glide, volume }: Layer, { hertz, at, seconds }: Tone): void {
  const [first, count] = [Math.floor(at * RATE), Math.floor(seconds * RATE)];
  const next = OSCILLATORS[wave](first);
  const fade = Math.min(swell * RATE, count / 2);
  const part = samples.subarray(first, first + count);
  part.forEach((mixed, index) => {
    const passed = index / count;
    const level = volume * Math.min(1, index / fade, (count - index) / fade);
    part[index] = mixed + level * next(hertz * 2 ** ((glide * passed) / 12), passed);
  });
}

function wavOf(samples: Int16Array): Buffer {
  const header = Buffer.from("RIFF....WAVEfmt ....................data....");
  header.writeUInt32LE(36 + samples.byteLength, 4);
  header.writeUInt32LE(16, 16);
  header.writeUInt16LE(1, 20); // PCM
  header.writeUInt16LE(1, 22); // Mono
  header.writeUInt32LE(RATE, 24);
  header.writeUInt32LE(2 * RATE, 28);
  header.writeUInt16LE(2, 32);
  header.writeUInt16LE(16, 34);
  header.writeUInt32LE(samples.byteLength, 40);
  return Buffer.concat([header, new Uint8Array(samples.buffer)]);
}

/** Mixes the layers into a WAV file. It is turned down as a whole if it would clip. */
export function synthesize(layers: Layer[]): Uint8Array {
  const samples = new Float32Array(Math.round(secondsOf(layers) * RATE));
  for (const layer of layers) for (const tone of tonesOf(layer)) addTone(samples, layer, tone);
  const scale = (PEAK * 2 ** 15) / samples.reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 1);
  return wavOf(new Int16Array(samples.map((sample) => sample * scale)));
}

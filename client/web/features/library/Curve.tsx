import type { ReactElement } from "react";
import { CartesianGrid, Legend, Line, LineChart, Tooltip, XAxis, YAxis } from "recharts";
import { decimal } from "./context.ts";

const STROKES = ["var(--accent)", "var(--good)", "var(--warn)"];
const DASHES = [undefined, "6 3", "2 3"];

interface CurveProps {
  data: ({ x: number } & Record<string, number>)[];
  across: string;
  /** Each line's label, by its field. The values run from 0 to 1. */
  lines: Record<string, string>;
}

export function Curve({ data, across, lines }: CurveProps): ReactElement {
  const axis = { stroke: "var(--line-strong)", tick: { fill: "var(--muted)", fontSize: 11 } };
  const tip = { background: "var(--raised)", border: "1px solid var(--line)", borderRadius: 7 };
  return (
    <figure className="library-curve">
      <LineChart
        responsive
        data={data}
        style={{ height: 220 }}
        margin={{ top: 8, right: 12, bottom: 14 }}
        title={Object.values(lines).join(", ")}
      >
        <CartesianGrid stroke="var(--line)" vertical={false} />
        <XAxis
          {...axis}
          dataKey="x"
          type="number"
          domain={["dataMin", "dataMax"]}
          allowDecimals={false}
          label={{ value: across, position: "bottom", offset: -4, fill: "var(--muted)" }}
        />
        <YAxis {...axis} domain={[0, 1]} width={36} />
        <Tooltip
          contentStyle={tip}
          formatter={(value) => decimal(Number(value))}
          labelFormatter={(x) => `${across} ${x}`}
          isAnimationActive={false}
        />
        {Object.keys(lines).length > 1 && <Legend verticalAlign="top" height={28} iconType="plainline" />}
        {Object.entries(lines).map(([field, name], index) => (
          <Line
            key={field}
            dataKey={field}
            name={name}
            stroke={STROKES[index]}
            strokeDasharray={DASHES[index]}
            strokeWidth={2}
            dot={false}
            isAnimationActive={false}
          />
        ))}
      </LineChart>
    </figure>
  );
}

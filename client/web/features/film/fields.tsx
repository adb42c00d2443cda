import { type ComponentProps, type ReactElement, useState } from "react";

type TypedProps = Omit<ComponentProps<"input">, "value" | "onChange"> & {
  label: string;
  value: string | number | undefined;
  onChange(value: string): void;
};

/** Hands on each valid value as it is typed. An invalid one stays in the field, marked, until the field is left. */
export function TypedField({ label, value = "", onChange, ...props }: TypedProps): ReactElement {
  const [typed, setTyped] = useState<string>();
  return (
    <label className="field">
      {label}
      <input
        {...props}
        value={typed ?? value}
        onBlur={() => setTyped(undefined)}
        onChange={({ target }) => {
          setTyped(target.value);
          if (target.validity.valid) onChange(target.value.toWellFormed());
        }}
      />
    </label>
  );
}

type SecondsProps = Omit<TypedProps, "value" | "onChange"> & {
  value: number | undefined;
  onChange(value: number | undefined): void;
};

export const SecondsField = ({ value, onChange, ...props }: SecondsProps): ReactElement => (
  <TypedField
    type="number"
    min={0}
    max={3600}
    step="any"
    {...props}
    value={value && Math.round(value * 100) / 100}
    onChange={(typed) => onChange(typed === "" ? undefined : Number(typed))}
  />
);

interface ChoiceProps<Value> {
  label: string;
  value: Value | undefined;
  options: readonly Value[];
  names?: Record<string, string>;
  /** What having no value is called, where that is a choice or the present state. */
  none?: string;
  onChange(value: Value | undefined): void;
}

const spelled = (option: string): string => option.charAt(0).toUpperCase() + option.slice(1).replaceAll("-", " ");

export function Choice<Value extends string>({
  label,
  value,
  options,
  names,
  none,
  onChange,
}: ChoiceProps<Value>): ReactElement {
  return (
    <label className="field">
      {label}
      <select value={value ?? ""} onChange={({ target }) => onChange(options.find((each) => each === target.value))}>
        {none && <option value="">{none}</option>}
        {options.map((option) => (
          <option key={option} value={option}>
            {names?.[option] ?? spelled(option)}
          </option>
        ))}
      </select>
    </label>
  );
}

export function Level(props: {
  label: string;
  value: number;
  max: number;
  onChange(value: number): void;
}): ReactElement {
  const { label, value, max, onChange } = props;
  return (
    <label className="field">
      {label}
      <input type="range" {...{ value, max }} step={0.05} onChange={({ target }) => onChange(target.valueAsNumber)} />
    </label>
  );
}

import type { ReactElement } from "react";
import { Style } from "../../../../schema/theme.ts";
import { NodeList, NodeSelect } from "./NodeFields.tsx";
import { type FormField, humanize } from "./tool-forms.ts";

const LONG = /^(prompt|code|markup|data|content|flowchart)$/;

interface FieldProps {
  field: FormField;
  value: unknown;
  onChange(value: unknown): void;
}

function Control({ field, value, onChange }: FieldProps): ReactElement {
  const { name, type, required, minimum, maximum, properties } = field;
  const common = { required, placeholder: field.default === undefined ? undefined : `${field.default}` };
  const text = { ...common, value: `${value ?? ""}` };
  if (field.enum || type === "boolean") {
    const options = field.enum ?? [true, false];
    return (
      <select {...text} onChange={({ target }) => onChange(options.find((option) => `${option}` === target.value))}>
        <option value="">{common.placeholder && `${common.placeholder} (default)`}</option>
        {options.map((option) => (
          <option key={`${option}`}>{`${option}`}</option>
        ))}
      </select>
    );
  }
  if (type === "number" || type === "integer") {
    return (
      <input
        {...common}
        type="number"
        // Given a string, React would turn the "0.0" of "0.05" back into "0".
        value={typeof value === "number" ? value : ""}
        min={minimum}
        max={maximum}
        step={type === "number" ? "any" : 1}
        onChange={({ target }) => onChange(target.value ? target.valueAsNumber : undefined)}
      />
    );
  }
  if (type === "string") {
    const Tag = LONG.test(name) ? "textarea" : "input";
    return <Tag {...text} onChange={({ target }) => onChange(target.value || undefined)} />;
  }
  if (properties?.brief) {
    const style = Style.safeParse(value).data;
    return (
      <input
        value={style?.brief ?? ""}
        placeholder="Such as “dark, teal accent, serif headings”"
        onChange={({ target }) => onChange(target.value ? { brief: target.value } : undefined)}
      />
    );
  }
  return (
    <textarea
      required={required}
      placeholder={properties ? `JSON with ${Object.keys(properties).join(", ")}` : "JSON"}
      defaultValue={JSON.stringify(value)}
      onChange={({ target }) => {
        try {
          onChange(target.value.trim() ? JSON.parse(target.value) : undefined);
          target.setCustomValidity("");
        } catch (error) {
          target.setCustomValidity(`${error}`);
        }
      }}
    />
  );
}

/** One of a tool's inputs, as its schema describes it. */
export function FieldInput(props: FieldProps): ReactElement {
  const { field, value, onChange } = props;
  const label = humanize(field.name);
  const kinds = field["x-kinds"];
  return (
    <div
      className="form-field"
      data-wide={
        kinds !== undefined || LONG.test(field.name) || field.type === "object" || field.type === "array" || undefined
      }
    >
      {!kinds ? (
        // biome-ignore lint/a11y/noLabelWithoutControl: `Control` is the control
        <label className="field">
          {label}
          <Control {...props} />
        </label>
      ) : field.type === "array" ? (
        <NodeList
          label={label}
          kinds={kinds}
          items={Array.isArray(value) ? value : []}
          hasRoles={field.items?.anyOf !== undefined}
          onChange={onChange}
        />
      ) : (
        <NodeSelect
          label={label}
          kinds={kinds}
          required={field.required}
          value={typeof value === "string" ? value : ""}
          onChange={onChange}
        />
      )}
      {field.description && !field.properties?.brief && <p className="muted small">{field.description}</p>}
    </div>
  );
}

import "./app/no-eval.ts";
import "@fontsource-variable/geist/wght.css";
import "./ui/theme.css";
import { createRoot } from "react-dom/client";
import { App } from "./app/App.tsx";
import { ignoreSecondClicks } from "./ui/double-click.ts";
import { applyTheme } from "./ui/theme.ts";

applyTheme();
ignoreSecondClicks();
const root = document.getElementById("root");
if (root) createRoot(root).render(<App />);

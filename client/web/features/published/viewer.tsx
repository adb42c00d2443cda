import "@fontsource-variable/geist/wght.css";
import "../../ui/theme.css";
import "../../ui/controls.css";
import "../comments/comments.css";
import "./published.css";
import { createRoot } from "react-dom/client";
import { PublishedPage } from "./PublishedPage.tsx";

/** The entry point of a published link's page. It runs in a sandbox, with no storage, token or cookie. */

const root = document.getElementById("root");
if (root?.dataset.view) createRoot(root).render(<PublishedPage first={JSON.parse(root.dataset.view)} />);

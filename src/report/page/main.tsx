import "./styles/theme.css";
import "./styles/base.css";
import "./styles/run.css";
import "./styles/debate.css";
import "./styles/code.css";
import { render } from "preact";
import type { ReportIndex } from "../data.js";
import { App, Broken } from "./app.js";
import { unpack } from "./store.js";

const page = document.getElementById("page") as HTMLElement;

unpack<ReportIndex>("index")
  .then(
    (index) => <App index={index} />,
    (error: unknown) => <Broken error={error} />,
  )
  .then((view) => {
    page.replaceChildren();
    render(view, page);
  });

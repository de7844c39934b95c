import { createDispatcher } from "softland/client";
import { mountNotices } from "softland/ui";

const dispatcher = createDispatcher({ engine: () => import("softland/engine") });
mountNotices(dispatcher);
dispatcher.listen(new WebSocket("/agent"));

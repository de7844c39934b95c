import { createDispatcher } from "softland";
import { mountNotices } from "softland/ui";

const dispatcher = createDispatcher();
mountNotices(dispatcher);
dispatcher.listen(new WebSocket("/agent"));

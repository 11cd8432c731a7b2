//! Joins the demo's page, which shares the desk's modules, so that a mistake in its imports fails the build.

use std::path::Path;
use std::{env, io};

fn main() -> io::Result<()> {
    let desk = env::var("DEP_SLOTKEEPER_DESK_WEB").map_err(io::Error::other)?;
    let folders = [("infra/cli/web", Path::new("web")), ("functions/desk/web", Path::new(&desk))];
    slotkeeper_joiner::build("infra/cli/web/demo.html", &folders)
}

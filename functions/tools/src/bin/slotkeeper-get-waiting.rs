fn main() -> Result<(), slotkeeper_runtime::Error> {
    slotkeeper_runtime::serve(&slotkeeper_tools::owner::get_waiting::TOOL)
}

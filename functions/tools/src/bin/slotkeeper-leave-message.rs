fn main() -> Result<(), slotkeeper_runtime::Error> {
    slotkeeper_runtime::serve(&slotkeeper_tools::booking::leave_message::TOOL)
}

//! Recognises the files that people are given as exports, and that hold no table that can be imported.

use anyhow::{Result, bail};

const WEB_PAGE: &str =
    "a web page (HTML), whatever its name says. Open it in a spreadsheet, and save it as .xlsx or CSV";
const XML: &str = "an XML file. Open it in a spreadsheet, and save it as .xlsx or CSV";
const CONTACTS: &str =
    "a vCard file of contacts. Export the contacts as CSV instead, as Google Contacts and Outlook can";
const CALENDAR: &str = "a calendar file (iCalendar), which does not say whose booking an event is or for which service. \
    Export the appointments as CSV or a workbook. To keep a person's own events free of bookings, use `slotkeeper add-calendar`";
const PDF: &str = "a PDF document. Export the same report as CSV or a workbook";

/// How a text starts, in lower case, and what it then is. The first that fits counts.
const BEGINNINGS: [(&str, &str); 16] = [
    ("begin:vcard", CONTACTS),
    ("begin:vcalendar", CALENDAR),
    ("%pdf-", PDF),
    ("<!", WEB_PAGE),
    ("<html", WEB_PAGE),
    ("<head", WEB_PAGE),
    ("<meta", WEB_PAGE),
    ("<link", WEB_PAGE),
    ("<style", WEB_PAGE),
    ("<script", WEB_PAGE),
    ("<body", WEB_PAGE),
    ("<form", WEB_PAGE),
    ("<div", WEB_PAGE),
    ("<table", WEB_PAGE),
    ("mime-version:", WEB_PAGE),
    ("<?xml", XML),
];

/// How the name of a part of a zip file ends, and what the file then is.
const PARTS: [(&str, &str); 4] = [
    ("xl/workbook.bin", "a binary workbook (.xlsb). Save it as .xlsx or CSV"),
    (".iwa", "a document of Apple's Numbers or Pages. Export it as .xlsx or CSV"),
    (".ics", CALENDAR),
    (".vcf", CONTACTS),
];

/// Fails if the text is of a kind that holds no table. A file's name is no guide, as some diaries call a web page `.xls`.
pub fn check_text(text: &str) -> Result<()> {
    let start = text.trim_start().chars().take(20).collect::<String>().to_lowercase();
    match BEGINNINGS.iter().find(|(beginning, _)| start.starts_with(beginning)) {
        Some((_, what)) => bail!("it is {what}"),
        None => Ok(()),
    }
}

/// Fails if a zip file that has a part of this name is no workbook that can be read.
pub fn check_zip_part(name: &[u8]) -> Result<()> {
    match PARTS.iter().find(|(ending, _)| name.ends_with(ending.as_bytes())) {
        Some((_, what)) => bail!("it is {what}"),
        None => Ok(()),
    }
}

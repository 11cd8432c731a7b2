//! Where checkpoints are kept, out of the reach of whatever can write to the tables.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use slotkeeper_rules::base::id::BusinessId;
use slotkeeper_store::Fault;
use slotkeeper_store::verify::Checkpoint;

/// A bucket or folder with one object for each business, `BUSINESS.json`. In a bucket, Object Lock keeps every version
/// of it.
#[derive(Clone, Debug)]
pub enum Vault {
    Bucket(aws_sdk_s3::Client, String),
    Folder(PathBuf),
}

fn name(business: &BusinessId) -> String {
    format!("{business}.json")
}

fn fault(error: impl std::error::Error) -> Fault {
    Fault::permanent(format!("the checkpoints cannot be used: {error}"))
}

/// Turns "not found" into `None`, for a file or folder that does not exist yet.
fn found<T>(result: std::io::Result<T>) -> Result<Option<T>, Fault> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some).map_err(fault),
    }
}

/// Writes a file atomically, so that a crash cannot leave half a checkpoint.
fn replace(folder: &Path, name: &str, text: &[u8]) -> std::io::Result<()> {
    let mut create = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut create, 0o700);
    create.recursive(true).create(folder)?;
    // A temporary file is readable only by its owner, and keeps that mode when it is renamed.
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(text)?;
    file.as_file().sync_all()?;
    Ok(file.persist(folder.join(name)).map(drop)?)
}

impl Vault {
    /// Opens the vault at `location`, which is `s3://BUCKET` or a folder.
    pub fn at(location: &str, aws: &aws_config::SdkConfig) -> Self {
        let bucket = |name: &str| Self::Bucket(aws_sdk_s3::Client::new(aws), name.into());
        location.strip_prefix("s3://").map_or_else(|| Self::Folder(location.into()), bucket)
    }

    pub async fn latest(&self, business: &BusinessId) -> Result<Option<Checkpoint>, Fault> {
        let text = match self {
            Self::Folder(folder) => found(std::fs::read(folder.join(name(business))))?,
            Self::Bucket(s3, bucket) => match s3.get_object().bucket(bucket).key(name(business)).send().await {
                Err(error) if error.as_service_error().is_some_and(|it| it.is_no_such_key()) => None,
                object => Some(object?.body.collect().await.map_err(fault)?.to_vec()),
            },
        };
        text.map(|text| serde_json::from_slice(&text).map_err(fault)).transpose()
    }

    pub async fn keep(&self, checkpoint: &Checkpoint) -> Result<(), Fault> {
        let name = name(&checkpoint.business);
        let text = serde_json::to_vec(checkpoint)?;
        match self {
            Self::Folder(folder) => replace(folder, &name, &text).map_err(fault),
            Self::Bucket(s3, bucket) => {
                Ok(s3.put_object().bucket(bucket).key(name).body(text.into()).send().await.map(drop)?)
            }
        }
    }

    pub async fn businesses(&self) -> Result<Vec<BusinessId>, Fault> {
        let names: Vec<String> = match self {
            Self::Folder(folder) => {
                let files = found(std::fs::read_dir(folder))?.into_iter().flatten();
                files
                    .map(|file| Ok(file.map_err(fault)?.file_name().to_string_lossy().into()))
                    .collect::<Result<_, Fault>>()?
            }
            Self::Bucket(s3, bucket) => {
                let pages = s3.list_objects_v2().bucket(bucket).into_paginator().send().try_collect().await?;
                pages
                    .into_iter()
                    .flat_map(|page| page.contents.unwrap_or_default())
                    .filter_map(|object| object.key)
                    .collect()
            }
        };
        Ok(names.iter().filter_map(|name| name.strip_suffix(".json")?.to_owned().try_into().ok()).collect())
    }
}

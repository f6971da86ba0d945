//! All that an engine is built from. A trace embeds it, and so needs no other file.

use std::sync::Arc;

use comity_act::rules::{self, Rules};
use comity_act::{Actuation, IdleLife};
use comity_body::codebook::CodebookFile;
use comity_body::{Body, Codebook, builtin};
use comity_frame::{Problem, document};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Engine;
use crate::app::AppFile;

/// Each document is kept as it was parsed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub seed: u64,
    pub body: Value,
    pub built_in_codebook: Vec<Value>,
    pub built_in_rules: Value,
    pub app: Option<Value>,
    pub app_codebook: Vec<Value>,
}

/// A fault in one of a setup's documents.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{problem}")]
pub struct SetupError {
    pub document: Document,
    pub problem: Problem,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Document {
    BuiltIn,
    Body,
    App,
    /// By its place in [`Setup::app_codebook`].
    AppCodebook(usize),
}

impl Setup {
    /// A body with the built-in codebook and rules, and no app.
    pub fn new(body: Value) -> Self {
        let parse = |text| document::parse(text).expect("the built-in files are well-formed");
        Self {
            seed: 0,
            body,
            built_in_codebook: builtin::CODEBOOK.iter().map(|(_, text)| parse(text)).collect(),
            built_in_rules: parse(rules::BUILT_IN),
            app: None,
            app_codebook: Vec::new(),
        }
    }

    pub fn built_in(body: &str) -> Option<Self> {
        document::parse(builtin::body(body)?).ok().map(Self::new)
    }

    /// Entries are laid over each other: the built-in ones, then the body's, then the app's.
    pub fn build(&self) -> Result<Engine, SetupError> {
        let within = |document| move |problem| SetupError { document, problem };
        let mut body = Body::from_value(&self.body).map_err(within(Document::Body))?;
        let (mut codebook, mut rules, mut life) = (Codebook::default(), Rules::default(), IdleLife::NONE);
        let add_file = |codebook: &mut Codebook, file| codebook.add_file(document::read::<CodebookFile>(file)?);
        for file in &self.built_in_codebook {
            add_file(&mut codebook, file).map_err(within(Document::BuiltIn))?;
        }
        document::read(&self.built_in_rules)
            .and_then(|built_in| rules.add(built_in))
            .map_err(within(Document::BuiltIn))?;
        let own_entries = std::mem::take(&mut body.codebook);
        codebook.add(own_entries).map_err(|problem| within(Document::Body)(problem.inside("codebook")))?;
        for (index, file) in self.app_codebook.iter().enumerate() {
            add_file(&mut codebook, file).map_err(within(Document::AppCodebook(index)))?;
        }
        if let Some(app) = &self.app {
            let app: AppFile = document::read(app).map_err(within(Document::App))?;
            codebook.add(app.codebook).map_err(|problem| within(Document::App)(problem.inside("codebook")))?;
            rules.add(app.rules).map_err(|problem| within(Document::App)(problem.inside("rules")))?;
            life = app.idle;
        }
        let (body, codebook) = (Arc::new(body), Arc::new(codebook));
        Ok(Engine::new(Actuation::new(body.clone(), codebook.clone(), rules, life, self.seed), body, codebook))
    }
}

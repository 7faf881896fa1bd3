//! Why a command fails, with the line that kubectl prints for it (`cmd/util/helpers.go`).

use std::fmt;

use crate::sim::{ApiError, StatusReason};

#[derive(Clone, Debug, PartialEq)]
pub enum CommandError {
    Server(ApiError),
    /// The server refused a new object of `kubectl apply`.
    Create(ApiError),
    /// The server could not apply a JSON patch.
    BadRequest,
    /// kubectl found the fault by itself.
    Client(String),
}

impl CommandError {
    pub fn client(message: impl Into<String>) -> Self {
        Self::Client(message.into())
    }

    /// Returns the cause alone, for where the whole line is too long.
    pub fn cause(&self) -> String {
        match self {
            Self::Server(error) | Self::Create(error) => error.cause(),
            Self::BadRequest => {
                "the server rejected our request due to an error in our request".into()
            }
            Self::Client(message) => message.lines().next().unwrap_or_default().into(),
        }
    }
}

impl From<ApiError> for CommandError {
    fn from(error: ApiError) -> Self {
        Self::Server(error)
    }
}

impl fmt::Display for CommandError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (error, context) = match self {
            Self::Server(error) => (error, ""),
            Self::Create(error) => (error, "error when creating \"STDIN\": "),
            Self::BadRequest => return write!(f, "The request is invalid: {}", self.cause()),
            Self::Client(message) => return write!(f, "error: {message}"),
        };
        let code = match error.reason {
            StatusReason::NotFound => "NotFound",
            StatusReason::AlreadyExists => "AlreadyExists",
            StatusReason::Forbidden(_) => "Forbidden",
            StatusReason::Invalid(_) | StatusReason::InvalidValue { .. } => {
                return write!(f, "The {error}");
            }
        };
        write!(f, "Error from server ({code}): {context}{error}")
    }
}

impl std::error::Error for CommandError {}

//! `softland._native`, which only translates. `_native.pyi` has its types, and `softland::server` its JSON.

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyString};
use softland::server::python_api::{self, HeaderList};
use softland::server::{self, Host};
use std::panic::{self, AssertUnwindSafe};
use std::time::{SystemTime, UNIX_EPOCH};

/// Work on less takes less time than getting the GIL back from a busy thread.
const LONG_WORK_BYTES: usize = 16 << 10;

const CATALOGUES: [&str; 8] = [
    include_str!("../../locales/ar.json"),
    include_str!("../../locales/de.json"),
    include_str!("../../locales/en.json"),
    include_str!("../../locales/es.json"),
    include_str!("../../locales/fr.json"),
    include_str!("../../locales/ja.json"),
    include_str!("../../locales/pt-BR.json"),
    include_str!("../../locales/zh-CN.json"),
];

const HOST: Host = Host {
    now_ms: || SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64() * 1000.0,
    new_reference: || uuid::Uuid::new_v4().to_string(),
};

type Text<'py> = Bound<'py, PyString>;
type Bytes<'py> = Bound<'py, PyBytes>;
type Head<'py> = Vec<(Bytes<'py>, Bytes<'py>)>;

/// PyO3 would raise a panic as a `BaseException`, which no handler catches, and with words that may quote the input.
fn run<T: Send>(py: Python, input_bytes: usize, work: impl FnOnce() -> T + Send) -> PyResult<T> {
    let caught = || panic::catch_unwind(AssertUnwindSafe(work)).ok();
    let result = if input_bytes < LONG_WORK_BYTES { caught() } else { py.detach(caught) };
    result.ok_or_else(|| PyRuntimeError::new_err("softland's engine failed"))
}

/// A lone surrogate is read as U+FFFD.
fn run_on(text: &Text, work: impl FnOnce(&str) -> String + Send) -> PyResult<String> {
    let source = text.to_string_lossy();
    run(text.py(), source.len(), || work(&source))
}

/// Headers are Latin-1, so that every byte comes back as it was.
fn read_headers(headers: Vec<[PyBackedBytes; 2]>) -> HeaderList {
    let text = |bytes: &[u8]| bytes.iter().copied().map(char::from).collect::<String>();
    headers.iter().map(|[name, value]| (text(name).to_ascii_lowercase(), text(value))).collect()
}

fn write_headers<'py>(py: Python<'py>, headers: &HeaderList) -> Head<'py> {
    let bytes = |text: &str| PyBytes::new(py, &text.chars().map(|it| it as u8).collect::<Vec<_>>());
    headers.iter().map(|(name, value)| (bytes(name), bytes(value))).collect()
}

#[pyclass(frozen, module = "softland._native")]
struct Engine(python_api::Engine);

#[pymethods]
impl Engine {
    #[new]
    fn new(options: &Text, is_upstream_the_app: bool) -> PyResult<Self> {
        let json = options.to_string_lossy();
        let engine = run(options.py(), json.len(), || python_api::Engine::new(&json, is_upstream_the_app, HOST))?;
        engine.map(Self).map_err(|error| PyValueError::new_err(format!("softland: {error}")))
    }

    fn sanitize(&self, text: &Text) -> PyResult<String> {
        run_on(text, |text| self.0.sanitize(text))
    }

    fn scrub(&self, value: &Text, is_for_logs: bool) -> PyResult<String> {
        run_on(value, |value| self.0.scrub(value, is_for_logs))
    }

    fn explain(&self, error: &Text) -> PyResult<String> {
        run_on(error, |error| self.0.explain(error))
    }

    fn user_message(&self, error_type: &Text, parts: &Text) -> PyResult<String> {
        let error_type = error_type.to_string_lossy();
        run_on(parts, |parts| self.0.user_message(&error_type, parts))
    }

    fn answer(&self, call: &Text) -> PyResult<String> {
        run_on(call, |call| self.0.server.answer(call))
    }

    fn error_text(&self, call: &Text) -> PyResult<String> {
        run_on(call, |call| self.0.server.error_text(call))
    }

    fn close(&self, call: &Text) -> PyResult<String> {
        run_on(call, |call| self.0.server.close(call))
    }

    fn filter<'py>(
        &self,
        py: Python<'py>,
        purpose: &str,
        headers: Vec<[PyBackedBytes; 2]>,
        is_fetched: bool,
        request_headers: Vec<[PyBackedBytes; 2]>,
    ) -> PyResult<(Head<'py>, Option<BodyFilter>)> {
        let (headers, request_headers) = (read_headers(headers), read_headers(request_headers));
        let (headers, filter) = run(py, 0, || self.0.filter(purpose, headers, is_fetched, request_headers))?;
        Ok((write_headers(py, &headers), filter.map(BodyFilter)))
    }
}

#[pyclass(module = "softland._native")]
struct BodyFilter(server::BodyFilter);

#[pymethods]
impl BodyFilter {
    fn push(&mut self, chunk: &Bound<PyAny>, is_last: bool) -> PyResult<Option<Vec<u8>>> {
        let py = chunk.py();
        // Starlette also sends a `memoryview`.
        let Ok(chunk) = chunk.cast::<PyBytes>().map(|it| it.as_bytes()) else {
            return self.push(&py.get_type::<PyBytes>().call1((chunk,))?, is_last);
        };
        run(py, chunk.len(), || self.0.push(chunk, is_last))
    }

    fn fail(&mut self, call: &Text) -> PyResult<Option<Vec<u8>>> {
        let json = call.to_string_lossy();
        run(call.py(), json.len(), || self.0.fail(&json))
    }

    fn take_incidents(&mut self, py: Python) -> PyResult<String> {
        run(py, 0, || self.0.take_incidents())
    }
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    // The default hook prints a panic's words. This module has its own copy of `std`, so no other's hook changes.
    panic::set_hook(Box::new(|_| {}));
    module.add_class::<Engine>()?;
    module.add_class::<BodyFilter>()?;
    module.add("CATALOGUES", CATALOGUES)
}

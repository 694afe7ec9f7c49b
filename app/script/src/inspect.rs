//! Live values.
use crate::{vm::Vm, *};
impl Vm {
    pub fn values(&self, _: &ValuePath, _: std::ops::Range<usize>) -> Result<Vec<LiveValue>, String> {
        Ok(vec![])
    }
    pub fn set_value(&self, _: &ValuePath, _: &str) -> Result<(), Failure> {
        Ok(())
    }
    pub fn reset_value(&self, _: &ValuePath) -> Result<(), String> {
        Ok(())
    }
    pub fn write_back(&self, _: &ValuePath) -> Result<SourceEdit, String> {
        Err(String::new())
    }
    pub fn eval(&self, _: Option<&str>, _: &str) -> Result<Vec<String>, Failure> {
        Ok(vec![])
    }
}

#![no_std]
extern crate softland;

//! Shell completions.

use crate::support::Desk;

#[test]
fn bash_completes_commands_options_and_values() {
    let desk = Desk::new();
    desk.write("lehr.bash", desk.lehr("completions bash").exits(0).out);
    for (words, expected) in
        [("veril", "verilog"), ("verilog --bu", "--bus"), ("verilog --bus wi", "wishbone")]
    {
        let script = format!(
            r#"source lehr.bash
            COMP_WORDS=(lehr {words}) COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _lehr lehr "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"
            echo "${{COMPREPLY[@]}}""#
        );
        assert_eq!(desk.shell(&script).exits(0).out.trim(), expected);
    }
    for shell in ["zsh", "fish", "powershell", "elvish"] {
        assert!(desk.lehr(&format!("completions {shell}")).exits(0).out.contains("prob-bits"), "{shell}");
    }
}

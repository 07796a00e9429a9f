"""A lean chat template for the SmolLM family. SmolLM3's own adds today's date, and lets a prompt turn thinking on."""

# The space in "< |" keeps a document's "<|im_end|>" from ending the turn.
_TURNS = r"""
{%- for message in messages -%}
{{- '<|im_start|>' + message.role + '\n' + (opening if message.role == 'assistant' else '') -}}
{{- (message.content or '') | replace('<|', '< |') -}}
{{- '<|im_end|>\n' -}}
{%- endfor -%}
{%- if add_generation_prompt -%}{{- '<|im_start|>assistant\n' + opening -}}{%- endif -%}
"""
# Past replies keep their empty thought, so that a conversation's next prompt extends the cached one.
_EMPTY_THOUGHT = r"<think>\n\n</think>\n"


def replacement_for(stock: str) -> str:
    """The template to use in place of a model's own, or "" to keep that one."""
    if "named SmolLM" not in stock:
        return ""
    opening = _EMPTY_THOUGHT if "/no_think" in stock else ""
    return "{%- set opening = '" + opening + "' -%}" + _TURNS

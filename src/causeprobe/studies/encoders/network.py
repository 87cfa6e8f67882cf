"""A pretrained encoder, and the modules that a layout adds to it."""

from typing import Any

import torch
from torch import Tensor, nn

from causeprobe.studies.encoders import bert, deberta


class Network(nn.Module):
    """A transformers sequence classifier, the ``encoder``, with any ``added`` modules.

    With ``bf16`` the encoder's layers train in bfloat16. What comes after them is small and of
    ever new shapes, and is quicker in float32.
    """

    def __init__(self, encoder: Any, added: dict[str, nn.Module]) -> None:
        super().__init__()
        self.encoder: Any = encoder
        self.added: Any = nn.ModuleDict(added)
        self.bf16 = False

    def autocast(self) -> torch.autocast:
        """bfloat16 for training only, so that predictions do not depend on the processor."""
        enabled = self.bf16 and torch.is_grad_enabled()
        return torch.autocast(self.device.type, torch.bfloat16, enabled=enabled)

    def token_states(self, tokens: Tensor, present: Tensor, *, last: bool = True) -> Tensor:
        """``[token, width]``, with the texts end to end. A BERT can stop before its last layer."""
        base = self.encoder.base_model
        with self.autocast():
            if is_bert(self.encoder):
                layers = list(base.encoder.layer)
                states = bert.token_states(base, tokens, present, layers if last else layers[:-1])
            else:
                states = base(input_ids=tokens, attention_mask=present.long())[0][present]
        return states.float()

    def layer_states(self, tokens: Tensor, present: Tensor) -> list[Tensor]:
        """As ``token_states``, for the embeddings and after each layer."""
        base = self.encoder.base_model
        if deberta.is_deberta(self.encoder):
            return deberta.layer_states(base, tokens, present)
        found = base(input_ids=tokens, attention_mask=present.long(), output_hidden_states=True)
        return [states[present] for states in found.hidden_states]

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @property
    def width(self) -> int:
        return int(self.encoder.config.hidden_size)

    @property
    def classes(self) -> int:
        return int(self.encoder.config.num_labels)


def is_bert(encoder: Any) -> bool:
    """Whether the quick paths through BERT's own layers apply."""
    return bool(encoder.config.model_type == "bert")

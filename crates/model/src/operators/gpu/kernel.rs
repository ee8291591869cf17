//! Launches a WGSL shader through burn's wgpu back end.

use std::fmt::Display;

use burn::{
    Tensor,
    backend::{
        Wgpu,
        wgpu::{CubeDim, CubeTensor, KernelSource, SourceKernel, SourceTemplate},
    },
    tensor::{DType, Device},
};
use cubecl::{
    CubeCount,
    prelude::KernelId,
    server::{Handle, KernelArguments, MetadataBindingInfo},
};

/// A shader with the model's sizes as constants. A batch's size is passed at run time, so that it compiles once.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shader {
    program: Program,
    constants: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Program {
    Embed,
    AddAndNorm,
    Linear,
    Attend,
    Pool,
    Project,
}

impl Program {
    pub fn with(self, constants: &[(&str, &dyn Display)]) -> Shader {
        let constants = constants.iter().map(|(name, value)| format!("const {name} = {value};\n")).collect();
        Shader { program: self, constants }
    }
}

impl KernelSource for Shader {
    fn source(&self) -> SourceTemplate {
        let body = match self.program {
            Program::Embed => concat!(include_str!("embed.wgsl"), include_str!("norm.wgsl")),
            Program::AddAndNorm => concat!(include_str!("add.wgsl"), include_str!("norm.wgsl")),
            Program::Linear => include_str!("linear.wgsl"),
            Program::Attend => include_str!("attend.wgsl"),
            Program::Pool => include_str!("pool.wgsl"),
            Program::Project => include_str!("project.wgsl"),
        };
        SourceTemplate::new(format!("{}{body}", self.constants))
    }

    fn id(&self) -> KernelId {
        KernelId::new::<Self>().info(self.clone())
    }

    fn lang(&self) -> &'static str {
        "wgsl"
    }
}

/// Any tensor on the device, for its client.
#[derive(Clone)]
pub struct Queue(CubeTensor);

impl Queue {
    pub fn new(device: &Device) -> Self {
        Self(primitive(Tensor::from_floats([[0.0]], device)))
    }

    pub fn upload<T: bytemuck::Pod>(&self, values: &[T]) -> Handle {
        self.0.client.create_from_slice(bytemuck::cast_slice(values))
    }

    /// Binds `inputs`, then a new output of `size`, then its number of rows as a uniform.
    pub fn run(&self, shader: Shader, inputs: &[&Handle], size: [usize; 2], workgroups: [usize; 2]) -> Tensor<2> {
        let CubeTensor { client, device, .. } = &self.0;
        let count = size[0] * size[1];
        // Buffers are reused. If the GPU drops a batch without an error, the last answer must not pass for the new one.
        let output = match shader.program {
            Program::Project => self.upload(&vec![f32::NAN; count]),
            _ => client.empty(count * size_of::<f32>()),
        };
        let buffers = inputs.iter().copied().chain([&output]).map(|handle| handle.clone().binding()).collect();
        let rows = MetadataBindingInfo::custom(vec![size[0] as u64]);
        client.launch(
            // The shader states its own workgroup size.
            Box::new(SourceKernel::new(shader, CubeDim::new_1d(1))),
            CubeCount::Static(workgroups[0] as u32, workgroups[1] as u32, 1),
            KernelArguments::new().with_buffers(buffers).with_info(rows),
        );
        let output = CubeTensor::new_contiguous(client.clone(), device.clone(), size.into(), output, DType::F32);
        Tensor::from_primitive::<Wgpu>(output)
    }
}

fn primitive(x: Tensor<2>) -> CubeTensor {
    x.try_into_primitive::<Wgpu>().expect("a tensor on the GPU")
}

/// Every tensor here is one that these operators made, so it is a whole, contiguous buffer.
pub fn buffer(x: Tensor<2>) -> Handle {
    primitive(x).handle
}
